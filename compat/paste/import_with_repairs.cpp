#include "compat/paste/import_with_repairs.h"

#include "compat/paste/repair/repairs.h"

namespace mainimage {

bool exceededLimit(const ImportResult& result) {
  return !result.errors.empty() && (result.errors[0].id == "too-large" || result.errors[0].id == "too-deep");
}

ImportResult importWithRepairs(ProgramSource source, const Origin& origin, std::vector<Repair> earlier) {
  ImportResult result = importProgram(source, origin);
  const std::string provided = implicitCodeOf(result.shader);
  for (Code* code : {&source.fragment, &source.vertex}) {
    if (result.errors.empty() || exceededLimit(result) || code->empty()) break;
    if (const Diagnostics losses = findLostText(*code); !losses.empty()) {
      result.errors = result.shader.faults = losses;
      break;
    }
    Restoration restoration = restoreAsterisks(*code, provided);
    if (restoration.repairs.empty()) continue;
    std::swap(*code, restoration.code);
    ImportResult restored = importProgram(source, origin);
    const bool lostAsterisks = restoration.isCertain || restored.errors.empty();
    if (lostAsterisks && restoration.ambiguities.empty()) {
      result = std::move(restored);
      earlier.insert(earlier.end(), restoration.repairs.begin(), restoration.repairs.end());
      continue;
    }
    std::swap(*code, restoration.code);
    if (!lostAsterisks) continue;
    result.errors = result.shader.faults = restoration.ambiguities;
    break;
  }
  source.fragment.insert(source.fragment.begin(), source.vertex.begin(), source.vertex.end());
  append(result.shader.notes, describeRepairs(earlier, source.fragment));
  return result;
}

}  // namespace mainimage
