import sys
def main():
    match input("s or e? "):
        case "s":
            play_round()
            quit()
        case "e":
            sys.exit("Bye")
    print("Neither.")
    main()
main()
