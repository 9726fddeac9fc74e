"""A specification in, OpenCL C out. Nothing here touches a device."""
