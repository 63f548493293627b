#pragma once

#include <string>

#include "services/call.h"
#include "services/site.h"
#include "store/catalog.h"
#include "store/job_queue.h"
#include "store/stored_catalog.h"

namespace cistream {

// What the services work with. All of it must outlive them.
struct Backend {
  Gate& gate;
  Catalog& catalog;
  JobQueue& jobs;
  StoredCatalog* store = nullptr;  // the catalog, if it is a data directory
  const WebSite* site = nullptr;   // set if `store` is

  [[nodiscard]] StatusOr<StoredCatalog*> Store() const {
    if (store == nullptr) return BadInput("this needs a daemon; give --server HOST:PORT or set CISTREAM_SERVER");
    return store;
  }

  // An unnamed file, which the store could keep.
  [[nodiscard]] StatusOr<File> NewFile() const {
    return store != nullptr ? store->directory().NewFile() : File::Scratch();
  }

  // Holds null for an empty name.
  [[nodiscard]] StatusOr<Versioned<Genome>> OptionalGenome(const std::string& name, const Task& task) const {
    return name.empty() ? Versioned<Genome>() : catalog.GetGenome(name, task);
  }
};

}  // namespace cistream
