#pragma once

#include <Sundog_GridFiles.hpp>

#include <istream>
#include <string>

namespace Sundog::Impl {

/// `stream` stands after the magic bytes. Errors do not name the file.
GridRecording read_gridwl(std::istream& stream);

GridRecording read_task_file(const std::string& path);

}  // namespace Sundog::Impl
