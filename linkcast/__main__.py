from linkcast.cli import main

main()
