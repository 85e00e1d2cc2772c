# Writes to OUTPUT the C file that defines library.h's table, from the class files under CLASSES.
file(GLOB_RECURSE names RELATIVE ${CLASSES} ${CLASSES}/*.class)
list(TRANSFORM names REPLACE "\\.class$" "")
list(SORT names)
list(LENGTH names count)

set(entries "")
foreach(name IN LISTS names)
  file(SIZE ${CLASSES}/${name}.class size)
  file(READ ${CLASSES}/${name}.class digits HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" escapes ${digits})
  string(APPEND entries "    {\"${name}\", (const uint8_t *)\"${escapes}\", ${size}},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"compiler/library/library.h\"

const library_entry library_entries[] = {
${entries}};
const size_t library_entry_count = ${count};
")
