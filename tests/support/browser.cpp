#include "tests/support/browser.h"

namespace mainimage::test {

Words chromiumWith(const std::string& profileFolder, const Words& arguments) {
  Words words = {"chromium",
                 "--headless",
                 "--no-sandbox",  // The tests may run as root, and open only pages of their own.
                 "--no-first-run",
                 "--disable-background-networking",
                 "--disable-component-update",
                 "--no-proxy-server",
                 "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                 "--user-data-dir=" + profileFolder};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

}  // namespace mainimage::test
