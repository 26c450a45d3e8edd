"""`python -m armillary.gateway.openapi` prints the OpenAPI document, from which the dashboard's types are made."""

import json

from armillary.gateway.app import create_app

if __name__ == "__main__":
    print(json.dumps(create_app().openapi(), indent=2))
