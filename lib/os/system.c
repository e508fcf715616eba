#include "os/platform.h"

#include "os/system.h"

const bndl__system_calls *const bndl__system = &bndl__native_calls;
