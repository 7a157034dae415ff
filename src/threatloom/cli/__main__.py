from threatloom.cli import main

main()
