from ui.shell.start import start_page

start_page()
