#include <malloc.h>

#include "compat/os/heap.h"

namespace mainimage::kiosk {

void trimHeap() {
  malloc_trim(0);
}

}  // namespace mainimage::kiosk
