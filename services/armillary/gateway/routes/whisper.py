"""What an agent is told with a prompt."""

from fastapi import APIRouter

router = APIRouter()
