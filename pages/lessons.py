from ui.shell.course import course_page

course_page()
