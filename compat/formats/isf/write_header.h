#pragma once

#include <map>
#include <string>
#include <vector>

#include "compat/base/json.h"
#include "compat/formats/isf/header.h"
#include "compat/formats/isf/sampling.h"
#include "compat/formats/port/plain_pass.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/port/port_names.h"

namespace mainimage::isf {

/// Collects the inputs, images and passes of a port, and gives the GLSL that reads each of them.
class HeaderWriter {
 public:
  /// `shader` is Shadertoy code whose media paths are those of the port. It must outlive this.
  explicit HeaderWriter(const Shader& shader);

  /// Adds the pass to PASSES.
  void addPass(const Pass& pass);
  /// Adds the input or image behind a bound channel. Throws InputError if ISF has nothing like it.
  [[nodiscard]] ChannelCode addChannel(const Pass& pass, const Channel& channel);
  /// Adds the inputs that the uniform needs, and returns its value. Throws InputError.
  [[nodiscard]] std::string addUniform(const Pass& pass, const porting::PlainUniform& uniform);

  /// Returns the comment that starts the file.
  [[nodiscard]] std::string text(const Credit& credit) const;
  /// Returns the names that the host declares.
  [[nodiscard]] const porting::NameSet& names() const { return names_; }
  [[nodiscard]] std::vector<std::string> importedFiles() const;
  [[nodiscard]] const Diagnostics& notes() const { return notes_; }

 private:
  using OrderedJson = nlohmann::ordered_json;

  /// Returns the same name for the same key, and otherwise an unused one that is like `preferred`.
  std::string nameFor(const std::string& key, const std::string& preferred);
  /// Adds the input unless one has that key, and returns its name.
  std::string addInput(const std::string& key, const std::string& preferred, InputType type,
                       const OrderedJson& fields = OrderedJson::object());
  std::string addControl(const porting::PlainUniform& uniform);
  std::string nameOfBuffer(const Pass& writer);
  void warn(const Pass& pass, const std::string& message);

  const Shader& shader_;
  OrderedJson inputs_ = OrderedJson::array();
  OrderedJson imported_;
  OrderedJson passes_;
  std::map<std::string, std::string> namesByKey_;
  porting::NameSet names_;
  Diagnostics notes_;
};

}  // namespace mainimage::isf
