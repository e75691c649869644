#include "runtime/api/failure.h"

namespace mainimage {
namespace {

Message::Level levelOf(Severity severity) {
  if (severity == Severity::Note) return Message::Level::Note;
  return severity == Severity::Warning ? Message::Level::Warning : Message::Level::Error;
}

[[noreturn]] void throwFailure(Failure::Cause cause, const Diagnostics& diagnostics) {
  std::string summary;
  for (const Diagnostic& diagnostic : diagnostics)
    summary += (summary.empty() ? "" : "\n") + describe(diagnostic);
  throw Failure(cause, summary, messagesOf(diagnostics));
}

}  // namespace

Failure::Failure(Cause cause, const std::string& summary, std::vector<Message> messages)
    : std::runtime_error(summary), cause_(cause), messages_(std::move(messages)) {}

std::vector<Message> messagesOf(const Diagnostics& diagnostics) {
  std::vector<Message> messages;
  for (const Diagnostic& each : diagnostics) {
    messages.push_back(
        {levelOf(each.severity), each.id, each.message, each.pass, each.location.file, each.location.line});
  }
  return messages;
}

void rethrowAsFailure() {
  try {
    throw;
  } catch (const ShaderError& error) {
    throwFailure(Failure::Cause::Shader, error.diagnostics());
  } catch (const InputError& error) {
    throwFailure(Failure::Cause::Input, error.diagnostics());
  } catch (const Error& error) {
    throwFailure(Failure::Cause::System, error.diagnostics());
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throwFailure(Failure::Cause::System, {{.id = "unexpected", .message = error.what()}});
  }
}

}  // namespace mainimage
