# Writes a header with one digest of FILES to OUTPUT.
foreach(file IN LISTS FILES)
  file(SHA1 ${file} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA1 digest "${digests}")
file(WRITE ${OUTPUT} "#pragma once\nconstexpr const char* kTranslatorDigest = \"${digest}\";\n")
