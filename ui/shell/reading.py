def show_mathematics(page: str) -> None:
    pass


def show_glossary() -> None:
    pass
