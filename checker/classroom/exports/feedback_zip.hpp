#pragma once
#include "classroom/archives/zip_writer.hpp"
#include "classroom/exports/graded_class.hpp"

namespace memlings::classroom {

constexpr char feedback_zip_name[] = "feedback.zip";

/// The students' feedback, named as Canvas or Moodle takes it back. It leaves out whoever stays out of the upload.
/// Moodle's needs the worksheet: a group's number in the download may be some other participant's too.
std::vector<ZipEntry> feedback_files(const GradedClass& graded);

}  // namespace memlings::classroom
