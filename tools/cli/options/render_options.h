#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "runtime/export/sinks.h"
#include "tools/cli/options/driver_options.h"
#include "tools/cli/options/job_options.h"
#include "tools/cli/options/live_options.h"
#include "tools/cli/options/source_options.h"

namespace mainimage {

struct RenderOptions {
  void addTo(CLI::App& command);

  std::string source;
  std::string output;
  SourceOptions loading;
  DriverOptions driver;
  JobOptions job;
  SinkOptions sink;
  LiveOverrides live;
  bool rendersAll = false;
  bool usesStandIns = false;
  bool usesTestSignals = false;
  std::string channelSource;
  bool isMuted = false;
  bool isForPlayer = false;
};

}  // namespace mainimage
