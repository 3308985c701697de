import os, subprocess
from time import sleep
def number_to_name(number):
    os.system("cls" if os.name == "nt" else "clear")
    subprocess.run(["clear"], check=True)
    print("\033[2J thinking...")
    sleep(3)
    if number not in range(1, 6):
        raise ValueError
    return "rock spock paper lizard scissors".split()[number - 1]
