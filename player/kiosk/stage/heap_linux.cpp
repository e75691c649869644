#include <malloc.h>

#include "player/kiosk/stage/heap.h"

namespace mainimage::kiosk {

void trimHeap() {
  malloc_trim(0);
}

}  // namespace mainimage::kiosk
