def waiting():
    return 5
