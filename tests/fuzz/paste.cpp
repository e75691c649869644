// Pasted text: its repair, the programs within a page, and the choice of a dialect.
#include "compat/open_source.h"
#include "tests/fuzz/harness.h"

namespace mainimage::fuzz {

void feed(std::string_view input) {
  translateAll(importBytes(input, {"stdin"}));
}

}  // namespace mainimage::fuzz
