from armillary.cli.main import main

main()
