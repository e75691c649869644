// On a laptop with two GPUs, NVIDIA's and AMD's drivers give the discrete one to a program that exports
// these. NOLINTBEGIN(readability-identifier-naming)
extern "C" {
__declspec(dllexport) extern const unsigned long NvOptimusEnablement = 1;
__declspec(dllexport) extern const int AmdPowerXpressRequestHighPerformance = 1;
}
// NOLINTEND(readability-identifier-naming)
