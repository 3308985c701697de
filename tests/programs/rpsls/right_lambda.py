name_to_number = lambda name: ("rock", "spock", "paper", "lizard", "scissors").index(name) + 1
