def read_shape():
    while True:
        try:
            key = int(input())
            assert 0 <= key <= 4
            return key
        except:
            print("?")
