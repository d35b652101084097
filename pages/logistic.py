from ui.shell.frame import method_page

method_page("logistic")
