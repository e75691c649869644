#include "compat/paste/import_with_repairs.h"

#include "compat/paste/repair/repairs.h"

namespace mainimage {

bool isPastLimit(const ImportResult& attempt) {
  return !attempt.errors.empty() &&
         (attempt.errors[0].id == "too-large" || attempt.errors[0].id == "too-deep");
}

ImportResult importWithRepairs(ProgramSource draft, const Origin& origin, std::vector<Repair> earlier) {
  ImportResult attempt = importProgram(draft, origin);
  const std::string provided = implicitCodeOf(attempt.shader);
  for (Code* code : {&draft.fragment, &draft.vertex}) {
    if (attempt.errors.empty() || isPastLimit(attempt) || code->empty()) break;
    if (const Diagnostics losses = findLostText(*code); !losses.empty()) {
      attempt.errors = attempt.shader.faults = losses;
      break;
    }
    Restoration restoration = restoreAsterisks(*code, provided);
    if (restoration.repairs.empty()) continue;
    std::swap(*code, restoration.code);
    ImportResult restored = importProgram(draft, origin);
    const bool isEaten = restoration.isCertain || restored.errors.empty();
    if (isEaten && restoration.doubts.empty()) {
      attempt = std::move(restored);
      earlier.insert(earlier.end(), restoration.repairs.begin(), restoration.repairs.end());
      continue;
    }
    std::swap(*code, restoration.code);
    if (!isEaten) continue;
    attempt.errors = attempt.shader.faults = restoration.doubts;
    break;
  }
  draft.fragment.insert(draft.fragment.begin(), draft.vertex.begin(), draft.vertex.end());
  const Diagnostics notes = describeRepairs(earlier, draft.fragment);
  attempt.shader.notes.insert(attempt.shader.notes.end(), notes.begin(), notes.end());
  return attempt;
}

}  // namespace mainimage
