{# On NVIDIA, work-groups that all run at once can send each other numbers. Every half of a letter
   carries a stamp, so a reader knows when it has come, and no fence is needed. A group may use a
   box again once it has heard from all in a later exchange. Include number.cl first. #}
#define WARP 32
#define WARPS (GROUP / WARP)
#define LETTERS {{ [1, dtype.itemsize // 8] | max }}
typedef struct { ulong2 letters[LETTERS]; } Box;
typedef union { ulong bits[LETTERS]; Number number; } Contents;
// Repeats until `arrived`. After most of a minute, an error is better than a GPU that hangs.
#define AWAIT(arrived) for (int tries = 0; ; tries++) { if (arrived) break; if (tries >> 26) asm volatile("trap;"); }

static void post(global Box *box, uint stamp, Contents contents)
{
#pragma unroll
    for (int k = 0; k < LETTERS; k++) {
        const ulong bits = contents.bits[k];
        asm volatile("st.relaxed.gpu.global.v2.u64 [%0], { %1, %2 };" :: "l"(box->letters + k),
                     "l"(upsample(stamp, (uint)bits)), "l"(upsample(stamp, (uint)(bits >> 32))) : "memory");
    }
}

// Whether the letter with this stamp has come.
static bool peek(global Box *box, uint stamp, Contents *contents)
{
    bool arrived = true;
#pragma unroll
    for (int k = 0; k < LETTERS; k++) {
        ulong low, high;
        asm volatile("ld.relaxed.gpu.global.v2.u64 { %0, %1 }, [%2];"
                     : "=l"(low), "=l"(high) : "l"(box->letters + k) : "memory");
        contents->bits[k] = upsample((uint)high, (uint)low);
        arrived &= ((uint)(low >> 32) == stamp) & ((uint)(high >> 32) == stamp);
    }
    return arrived;
}

static Contents holding(Number number)
{
    Contents contents = {0};
    contents.number = number;
    return contents;
}

// All lanes of a warp call these together.
static uint warp_greatest_half(uint half_key)
{
    uint greatest;
    asm volatile("redux.sync.max.u32 %0, %1, 0xffffffff;" : "=r"(greatest) : "r"(half_key));
    return greatest;
}

static ulong warp_greatest(ulong key)
{
    const uint high = warp_greatest_half(key >> 32);
    return upsample(high, warp_greatest_half(key >> 32 == high ? (uint)key : 0));
}

// The value of the lane whose number differs from this one's in these bits.
static Number partners(Number value, int bits)
{
    union { Number number; uint words[{{ dtype.itemsize // 4 }}]; } parts = {value};
#pragma unroll
    for (int k = 0; k < {{ dtype.itemsize // 4 }}; k++)
        asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(parts.words[k]) : "r"(bits));
    return parts.number;
}

static Number warp_sum(Number value)
{
#pragma unroll
    for (int bits = WARP / 2; bits; bits /= 2)
        value += partners(value, bits);
    return value;
}

// The sum over the warps of what each put in one place.
static Number total(local Number (*sums)[WARP], int lane)
{
    Number sum = 0;
#pragma unroll
    for (int k = 0; k < WARPS; k++)
        sum += sums[k][lane];
    return sum;
}
