def which():
    return 2
