#include "player/gallery/catalog.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <future>
#include <map>

#include "compat/base/text.h"
#include "player/devices/desktop.h"

namespace mainimage {
namespace {

constexpr std::size_t kSourcesPerWorker = 192;
constexpr unsigned kMaxReadingWorkers = 8;

using SummariesByPath = std::map<std::string, SourceSummary>;

std::shared_ptr<const CatalogItem> makeItem(const ShaderAddress& address, ShaderSummary summary,
                                            const std::string* stamp) {
  const std::string file = decodeText(std::filesystem::path(address.path).filename().string());
  ShaderInfo& info = summary.info;
  if (address.number > 0 && (info.title.empty() || address.path.empty() || info.title == file))
    info.title = fmt::format("{} {}", info.title.empty() ? file : info.title, address.number);
  if (info.title.empty()) info.title = file;
  std::string text = fmt::format("{}\n{}\n{}\n{}\n{}\n{}", info.title, info.author, summary.licence,
                                 fmt::join(info.tags, " "), info.description, file);
  return std::make_shared<const CatalogItem>(CatalogItem{address, std::move(summary), stamp != nullptr,
                                                         stamp != nullptr ? *stamp : "", std::move(text)});
}

CatalogItems itemsOfSource(ShaderAddress source, const SourceSummary& summary) {
  const std::size_t chosen = source.number;
  CatalogItems items;
  for (std::size_t number = 1; number <= summary.shaders.size(); ++number) {
    source.number = summary.shaders.size() > 1 ? number : 0;
    if (chosen == 0 || chosen == number)
      items.push_back(makeItem(source, summary.shaders[number - 1], &summary.stamp));
  }
  return items;
}

SummariesByPath storedSummaries(const DiskCache& cache, const std::string& key) try {
  return Json::from_cbor(cache.find(key).value_or(""));
} catch (const Json::exception&) {
  return {};
}

}  // namespace

Query::Query(std::string_view words) {
  static const Pattern punctuation("[[:punct:]]");
  const std::string escaped =
      punctuation.replace(printable(words), [](const Match& match) { return "\\" + std::string(match[0]); });
  for (const auto word : absl::StrSplit(escaped, ' ', absl::SkipEmpty()))
    words_.emplace_back("(?i)" + std::string(word));
}

bool Query::matches(std::string_view text) const {
  return std::ranges::all_of(words_, [&](const Pattern& word) { return word.isIn(text); });
}

CatalogItems Query::itemsAmong(const CatalogItems& items) const {
  CatalogItems found;
  std::ranges::copy_if(items, std::back_inserter(found),
                       [&](const auto& item) { return matches(item->searchText); });
  std::stable_partition(found.begin(), found.end(),
                        [&](const auto& item) { return matches(item->summary.info.title); });
  return found;
}

Catalog::Catalog(Place place, DiskCache cache, std::string version)
    : place_(std::move(place)),
      cache_(std::move(cache)),
      version_(std::move(version)),
      thread_([this](const std::stop_token& stop) {
        try {
          read(stop);
        } catch (const std::exception& error) {
          publish({.isComplete = true, .error = error.what()});
        }
        hasEnded_ = true;
      }) {}

std::shared_ptr<const Catalog::Contents> Catalog::contents() const {
  const std::scoped_lock lock(mutex_);
  return contents_;
}

bool Catalog::stop() {
  thread_.request_stop();
  return hasEnded_;
}

void Catalog::read(const std::stop_token& stop) {
  const PlaceContents listed = listPlace(place_, stop);
  const std::vector<ShaderAddress>& sources = listed.sources;
  const std::string key = fmt::format("{} {} {} {}", version_, static_cast<int>(place_.kind),
                                      place_.includesSubfolders, place_.source.path);
  SummariesByPath stored = storedSummaries(cache_, key);
  SummariesByPath current;
  std::vector<CatalogItems> itemsBySource(sources.size());
  std::vector<std::size_t> unread;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const auto found = stored.find(sources[i].path);
    if (found != stored.end() && found->second.stamp == stampOfFiles(found->second.files)) {
      itemsBySource[i] = itemsOfSource(sources[i], current.insert(*found).first->second);
    } else {
      itemsBySource[i] = {makeItem(sources[i], {}, nullptr)};
      unread.push_back(i);
    }
  }
  const auto publishItems = [&](bool isComplete) {
    Contents contents{.folders = listed.folders, .isComplete = isComplete};
    for (const CatalogItems& items : itemsBySource)
      contents.items.insert(contents.items.end(), items.begin(), items.end());
    publish(std::move(contents));
  };
  publishItems(unread.empty());
  if (unread.empty()) return;

  std::mutex resultMutex;
  std::atomic<std::size_t> next = 0;
  const auto readBatches = [&] {
    for (std::size_t first = 0; (first = next.fetch_add(kSourcesPerWorker)) < unread.size();) {
      if (stop.stop_requested()) return;
      std::vector<ShaderAddress> batch;
      for (std::size_t i = first; i < std::min(first + kSourcesPerWorker, unread.size()); ++i)
        batch.push_back(sources[unread[i]]);
      std::vector<SourceSummary> summaries = summarizeSources(batch);
      const std::scoped_lock lock(resultMutex);
      for (std::size_t i = 0; i < batch.size(); ++i) {
        itemsBySource[unread[first + i]] = itemsOfSource(batch[i], summaries.at(i));
        if (!batch[i].path.empty()) current[batch[i].path] = std::move(summaries[i]);
      }
      publishItems(false);
    }
  };
  std::vector<std::future<void>> readers(
      std::clamp(std::thread::hardware_concurrency(), 1U, kMaxReadingWorkers));
  for (std::future<void>& reader : readers) reader = std::async(std::launch::async, readBatches);
  for (std::future<void>& reader : readers) reader.get();
  publishItems(true);
  cache_.store(key, toCbor(current));
}

void Catalog::publish(Contents contents) {
  const std::scoped_lock lock(mutex_);
  contents_ = std::make_shared<const Contents>(std::move(contents));
  wakeEventLoop();
}

}  // namespace mainimage
