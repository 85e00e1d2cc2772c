#include "tests/model/driver/topology.h"

#include "tests/model/settings.h"

#include <hsakmt.h>
#include <unistd.h>

enum {
    NANOSECONDS_PER_SECOND = 1000000000,
    COMPUTE_UNITS = 4,
    SIMDS_PER_UNIT = 4,
    LDS_KILOBYTES = 64,
    GPU_BANKS = 3,
    AMD_VENDOR = 0x1002,
    AQL_DOORBELL = 2,
    PCIE_WEIGHT = 20,
};

uint64_t clock_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec;
}

struct timespec deadline_after(uint64_t nanoseconds) {
    uint64_t then = clock_nanoseconds() + nanoseconds;
    return (struct timespec){then / NANOSECONDS_PER_SECOND, then % NANOSECONDS_PER_SECOND};
}

HSAKMT_STATUS hsaKmtGetVersion(HsaVersionInfo *version) {
    *version =
        (HsaVersionInfo){.KernelInterfaceMajorVersion = 1, .KernelInterfaceMinorVersion = 11};
    return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtAcquireSystemProperties(HsaSystemProperties *system) {
    *system = (HsaSystemProperties){.NumNodes = FIRST_GPU_NODE + model_settings()->gpu_count};
    return HSAKMT_STATUS_SUCCESS;
}

static HsaNodeProperties describe_gpu(uint32_t node) {
    const processor *gpu = model_settings()->gpus[node - FIRST_GPU_NODE];
    HsaNodeProperties properties = {
        .NumFComputeCores = COMPUTE_UNITS * SIMDS_PER_UNIT,
        .NumMemoryBanks = GPU_BANKS,
        .NumIOLinks = 1,
        .Capability.ui32 = {.DoorbellType = AQL_DOORBELL, .SRAM_EDCSupport = 1},
        .MaxWavesPerSIMD = 8,
        .LDSSizeInKB = LDS_KILOBYTES,
        .WaveFrontSize = 64,
        .NumShaderBanks = 1,
        .NumArrays = 1,
        .NumCUPerArray = COMPUTE_UNITS,
        .NumSIMDPerCU = SIMDS_PER_UNIT,
        .MaxSlotsScratchCU = 32,
        .EngineId.ui32 = {.Major = 9, .Minor = 0, .Stepping = gpu->stepping},
        .VendorId = AMD_VENDOR,
        .LocationId = node << 8,
        .LocalMemSize = model_settings()->memory_bytes,
        .UniqueID = node,
    };
    static const char name[] = "gpujit software model";
    for (size_t i = 0; i < sizeof name; i++) {
        properties.MarketingName[i] = (unsigned char)name[i];
    }
    return properties;
}

HSAKMT_STATUS hsaKmtGetNodeProperties(HSAuint32 node, HsaNodeProperties *properties) {
    uint32_t gpus = model_settings()->gpu_count;
    if (node >= FIRST_GPU_NODE + gpus) {
        return HSAKMT_STATUS_INVALID_NODE_UNIT;
    }
    HsaNodeProperties host = {.NumCPUCores = 1, .NumMemoryBanks = 1, .NumIOLinks = gpus};
    *properties = node == HOST_NODE ? host : describe_gpu(node);
    return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetNodeMemoryProperties(HSAuint32 node, HSAuint32 count,
                                            HsaMemoryProperties *banks) {
    const HsaMemoryProperties host = {
        .HeapType = HSA_HEAPTYPE_SYSTEM,
        .SizeInBytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
    };
    const HsaMemoryProperties gpu[GPU_BANKS] = {
        {HSA_HEAPTYPE_FRAME_BUFFER_PRIVATE, .SizeInBytes = model_settings()->memory_bytes},
        {HSA_HEAPTYPE_GPU_LDS, .SizeInBytes = LDS_KILOBYTES << 10,
         .VirtualBaseAddress = 1ULL << 48},
        {HSA_HEAPTYPE_GPU_SCRATCH, .SizeInBytes = 4ULL << 30, .VirtualBaseAddress = 2ULL << 48},
    };
    for (uint32_t i = 0; i < count && i < GPU_BANKS; i++) {
        banks[i] = node == HOST_NODE ? host : gpu[i];
    }
    return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetNodeIoLinkProperties(HSAuint32 node, HSAuint32 count,
                                            HsaIoLinkProperties *links) {
    for (uint32_t i = 0; i < count; i++) {
        links[i] = (HsaIoLinkProperties){
            .IoLinkType = HSA_IOLINKTYPE_PCIEXPRESS,
            .NodeFrom = node,
            .NodeTo = node == HOST_NODE ? FIRST_GPU_NODE + i : HOST_NODE,
            .Weight = PCIE_WEIGHT,
        };
    }
    return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetClockCounters(HSAuint32 node, HsaClockCounters *counters) {
    (void)node;
    uint64_t now = clock_nanoseconds();
    *counters = (HsaClockCounters){now, now, now, NANOSECONDS_PER_SECOND};
    return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetXNACKMode(HSAint32 *enabled) {
    *enabled = 0;
    return HSAKMT_STATUS_SUCCESS;
}
