"""Asks Vulkan's loader for the drivers' versions, which llama.cpp does not pass on."""

import ctypes
import sys

_LOADER = "vulkan-1.dll" if sys.platform == "win32" else "libvulkan.so.1"
_INSTANCE_CREATE_INFO = 1
_MOST_DEVICES = 32


class _InstanceCreateInfo(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int32),
        ("next", ctypes.c_void_p),
        ("flags", ctypes.c_uint32),
        ("application", ctypes.c_void_p),
        ("layer_count", ctypes.c_uint32),
        ("layers", ctypes.c_void_p),
        ("extension_count", ctypes.c_uint32),
        ("extensions", ctypes.c_void_p),
    )


class _DeviceProperties(ctypes.Structure):
    _fields_ = (
        ("api_version", ctypes.c_uint32),
        ("driver_version", ctypes.c_uint32),
        ("vendor", ctypes.c_uint32),
        ("device", ctypes.c_uint32),
        ("device_type", ctypes.c_int32),
        ("name", ctypes.c_char * 256),
        ("pipeline_cache_id", ctypes.c_uint8 * 16),  # changes with the driver's compiler
        ("rest", ctypes.c_uint64 * 128),  # more room than the limits and sparse properties take
    )


def driver_versions() -> list[str]:
    """One for each device. They are for comparing, not for reading."""
    loader = ctypes.CDLL(_LOADER)
    instance = ctypes.c_void_p()
    options = _InstanceCreateInfo(type=_INSTANCE_CREATE_INFO)
    if loader.vkCreateInstance(ctypes.byref(options), None, ctypes.byref(instance)) != 0:
        return []
    try:
        count = ctypes.c_uint32(_MOST_DEVICES)
        handles = (ctypes.c_void_p * _MOST_DEVICES)()
        if loader.vkEnumeratePhysicalDevices(instance, ctypes.byref(count), handles) < 0:
            return []
        return sorted(_version(loader, ctypes.c_void_p(handle)) for handle in handles[: count.value])
    finally:
        loader.vkDestroyInstance(instance, None)


def _version(loader: ctypes.CDLL, device: ctypes.c_void_p) -> str:
    properties = _DeviceProperties()
    loader.vkGetPhysicalDeviceProperties(device, ctypes.byref(properties))
    cache_id = bytes(properties.pipeline_cache_id).hex()
    return f"{properties.vendor:x}:{properties.device:x}:{properties.driver_version:x}:{cache_id}"
