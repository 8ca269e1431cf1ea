// A Vulkan and EGL driver that passes everything to Mesa's software ones, until it loses its device for good.
//
// Three variables say when and how. The first GOOD_SUBMISSIONS submissions succeed, and so do the GOOD_CALLS calls
// that follow. A call is a submission, a wait, or the making or mapping of a buffer. Later calls fail: on Vulkan with
// the VkResult in FAILURE, and on OpenGL by mapping no buffer, which is how wgpu learns of a loss there.

#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int setting(const char *name) {
    return atoi(getenv(name));
}

// Counts a call, and says whether it must fail.
static bool is_lost(bool is_submission) {
    static int submissions, calls;
    if (submissions < setting("GOOD_SUBMISSIONS")) {
        submissions += is_submission;
        return false;
    }
    return ++calls > setting("GOOD_CALLS");
}

static void *(*mesa_vkGetDeviceProcAddr)(void *, const char *);
static int (*mesa_vkCreateBuffer)(void *, const void *, const void *, void *);
static int (*mesa_vkQueueSubmit)(void *, uint32_t, const void *, uint64_t);
static int (*mesa_vkWaitSemaphores)(void *, const void *, uint64_t);
static int (*mesa_vkQueueWaitIdle)(void *);
static void *(*mesa_eglGetProcAddress)(const char *);
static void *(*mesa_glFenceSync)(unsigned, unsigned);
static void *(*mesa_glMapBufferRange)(unsigned, intptr_t, intptr_t, unsigned);

static void *wrapped(const char *name, void *function);

static void *own_vkGetDeviceProcAddr(void *device, const char *name) {
    return wrapped(name, mesa_vkGetDeviceProcAddr(device, name));
}

static int own_vkCreateBuffer(void *device, const void *info, const void *allocator, void *buffer) {
    return is_lost(false) ? setting("FAILURE") : mesa_vkCreateBuffer(device, info, allocator, buffer);
}

static int own_vkQueueSubmit(void *queue, uint32_t count, const void *batches, uint64_t fence) {
    return is_lost(true) ? setting("FAILURE") : mesa_vkQueueSubmit(queue, count, batches, fence);
}

// A wait that fails still waits, so that nothing is freed while Mesa works on it.
static int own_vkWaitSemaphores(void *device, const void *info, uint64_t timeout) {
    int result = mesa_vkWaitSemaphores(device, info, timeout);
    return is_lost(false) ? setting("FAILURE") : result;
}

static int own_vkQueueWaitIdle(void *queue) {
    int result = mesa_vkQueueWaitIdle(queue);
    return is_lost(false) ? setting("FAILURE") : result;
}

static void *own_eglGetProcAddress(const char *name) {
    return wrapped(name, mesa_eglGetProcAddress(name));
}

// wgpu ends each submission with a fence. It would take a missing one for a timeout, so this only counts.
static void *own_glFenceSync(unsigned condition, unsigned flags) {
    is_lost(true);
    return mesa_glFenceSync(condition, flags);
}

static void *own_glMapBufferRange(unsigned target, intptr_t offset, intptr_t length, unsigned access) {
    return is_lost(false) ? NULL : mesa_glMapBufferRange(target, offset, length, access);
}

// What to hand out in place of one of Mesa's functions.
static void *wrapped(const char *name, void *function) {
#define WRAP(NAME)                              \
    if (function && strcmp(name, #NAME) == 0) { \
        mesa_##NAME = function;                 \
        return own_##NAME;                      \
    }
    WRAP(vkGetDeviceProcAddr)
    WRAP(vkCreateBuffer)
    WRAP(vkQueueSubmit)
    WRAP(vkWaitSemaphores)
    WRAP(vkQueueWaitIdle)
    WRAP(eglGetProcAddress)
    WRAP(glFenceSync)
    WRAP(glMapBufferRange)
    return function;
}

static void *symbol(const char *library, const char *name) {
    return dlsym(dlopen(library, RTLD_NOW), name);
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    void *(*look_up)(void *, const char *) = symbol("libvulkan_lvp.so", __func__);
    return wrapped(name, look_up(instance, name));
}

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    int (*negotiate)(uint32_t *) = symbol("libvulkan_lvp.so", __func__);
    return negotiate(version);
}

// The start of `__EGLapiImports` in glvnd/libeglabi.h.
struct egl_imports {
    void *get_platform_display, *get_supports_api, *get_vendor_string, *get_proc_address;
};

unsigned __egl_Main(uint32_t version, const void *exports, void *vendor, struct egl_imports *imports) {
    unsigned (*start)(uint32_t, const void *, void *, void *) = symbol("libEGL_mesa.so.0", __func__);
    unsigned has_started = start(version, exports, vendor, imports);
    imports->get_proc_address = wrapped("eglGetProcAddress", imports->get_proc_address);
    return has_started;
}
