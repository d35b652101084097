from .visitor import Visitor


def show_points_table(visitor: Visitor, page: str) -> None:
    pass
