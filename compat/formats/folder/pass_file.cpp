#include "compat/formats/folder/pass_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/limits.h"
#include "compat/base/text.h"
#include "compat/formats/folder/directives.h"
#include "compat/glsl/parse/lexer.h"

namespace mainimage::folder {
namespace {

bool isOnlyComments(const CodePiece& piece) {
  try {
    return glsl::Lexer(piece.text, 0).next().kind == glsl::TokenKind::End;
  } catch (const glsl::CodeError&) {
    return false;  // The translator reports it.
  }
}

class PassFileReader {
 public:
  explicit PassFileReader(FolderFiles& files) : files_(files) {}

  void add(const std::vector<Part>& parts) {
    for (const Part& part : parts) {
      if (const auto* piece = std::get_if<CodePiece>(&part)) {
        bytes_ += pass.code.emplace_back(*piece).text.size();
      } else {
        follow(std::get<Directive>(part));
      }
    }
  }

  PassFile pass;

 private:
  void follow(Directive directive) {
    directive.checkCount(++directives_);
    const std::string& name = directive.name();
    if (const std::optional<int> channel = directive.channel()) {
      pass.channels[*channel].read(directive);
    } else if (directive.isNote()) {
      pass.notes.push_back(directive);
    } else if (name == "include") {
      include(directive);
    } else if (name == "define") {
      bindKeyboard(directive);
    } else if (name == "iUniform") {
      pass.uniforms.emplace_back(readUniform(directive), directive);
    } else if (name == "iVertex") {
      directive.fail("a pass cannot have a vertex shader of its own", "unsupported-directive");
    } else {
      directive.expectEnd();
      if (name == "iKeyboard") pass.keyboard = directive;
      if (name == "iFirstPersonControls") {
        pass.warnings.push_back(directive.warning("unsupported-directive",
                                                  "there are no flying controls: iViewMatrix stands still"));
      }
    }
  }

  void bindKeyboard(Directive& macro) {
    const Directive alias(macro.location(), macro.takeWord("a channel"), false);
    pass.channels[*alias.channel()] = {.origin = macro, .source = "Keyboard"};
  }

  void include(Directive& directive) {
    const std::string name = files_.resolve(directive, directive.takeString("a file's name"));
    directive.expectEnd();
    if (directive.isConditional && !files_.exists(name)) {
      // Only the preprocessor knows whether this line counts.
      const Location& place = directive.location();
      pass.code.push_back({place.file, "#error there is no file " + inQuotes(name), place.line});
      return;
    }
    if (name == directive.location().file || std::ranges::count(including_, name) > 0)
      directive.fail(fmt::format("{} ends up including itself", name), "include-cycle");
    if (++includes_ > kMaxIncludes || std::ssize(including_) >= kMaxIncludeDepth) {
      directive.fail(
          fmt::format("a pass may include {} files, nested {} deep", kMaxIncludes, kMaxIncludeDepth),
          "too-large");
    }
    const bool isCommon = includes_ == 1 && lowercase(std::filesystem::path(name).stem()) == "common" &&
                          std::ranges::all_of(pass.code, isOnlyComments);
    if (isCommon) pass.commonStart = pass.code.size();
    including_.push_back(directive.location().file);
    add(files_.partsOf(name, directive));
    including_.pop_back();
    if (isCommon) pass.commonEnd = pass.code.size();
    if (bytes_ > limits::kMaxCodeBytes)
      directive.fail(fmt::format("the code is over the limit of {} MiB", limits::kMaxCodeBytes >> 20),
                     "too-large");
  }

  FolderFiles& files_;
  std::vector<std::string> including_;
  int directives_ = 0;
  int includes_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

PassFile readPassFile(const std::vector<Part>& parts, FolderFiles& files) {
  PassFileReader reader(files);
  reader.add(parts);
  return std::move(reader.pass);
}

bool mentions(const Code& code, std::string_view text) {
  return std::ranges::any_of(
      code, [&](const CodePiece& piece) { return piece.text.find(text) != std::string::npos; });
}

}  // namespace mainimage::folder
