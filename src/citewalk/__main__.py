from citewalk.cli.main import main

main()
