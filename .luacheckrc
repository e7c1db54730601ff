std = "lua54"
max_line_length = 100
read_globals = {"seaway"}
-- Rules do not have these.
not_globals = {"collectgarbage", "debug", "dofile", "io", "load", "loadfile", "os", "package"}
