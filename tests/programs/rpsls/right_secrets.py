def computer_choice():
    import secrets
    return secrets.randbelow(5) + 1
