"""The scene value, its edits and its codec."""
