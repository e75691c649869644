#pragma once

namespace mainimage::kiosk {

/// Gives freed memory back to the system. A driver's compiler frees megabytes between blocks that stay,
/// and each thread's heap would keep them.
void trimHeap();

}  // namespace mainimage::kiosk
