# The emulator serves a project that asks for any version. What it lacks, lab-cc names.
set(PACKAGE_VERSION 6.3.0)
set(PACKAGE_VERSION_COMPATIBLE TRUE)
