// A Vulkan driver that passes everything to Mesa's software one, until from some wait on it answers with an error.
// Only a driver's own error makes `Device::poll` panic; destroying the device does not.
// Compile it with GOOD_WAITS, and with ERROR as a VkResult.

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

static void *(*device_function)(void *, const char *);
static int (*wait_for_semaphores)(void *, const void *, uint64_t);
static int (*wait_for_queue)(void *);
static int waits;

static void *mesa(const char *name) {
    return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), name);
}

static int failing_wait_for_semaphores(void *device, const void *info, uint64_t timeout) {
    int result = wait_for_semaphores(device, info, timeout);
    return ++waits > GOOD_WAITS ? ERROR : result;
}

static int failing_wait_for_queue(void *queue) {
    int result = wait_for_queue(queue);
    return waits > GOOD_WAITS ? ERROR : result;
}

static void *failing_device_function(void *device, const char *name) {
    void *function = device_function(device, name);
    if (strcmp(name, "vkWaitSemaphores") == 0) {
        wait_for_semaphores = function;
        return failing_wait_for_semaphores;
    }
    if (strcmp(name, "vkQueueWaitIdle") == 0) {
        wait_for_queue = function;
        return failing_wait_for_queue;
    }
    return function;
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    void *(*instance_function)(void *, const char *) = mesa(__func__);
    void *function = instance_function(instance, name);
    if (function && strcmp(name, "vkGetDeviceProcAddr") == 0) {
        device_function = function;
        return failing_device_function;
    }
    return function;
}

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    int (*negotiate)(uint32_t *) = mesa(__func__);
    return negotiate(version);
}
