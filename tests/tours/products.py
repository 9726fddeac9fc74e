from jitarray._routines import gemm

TOUR = {
    "few rows": "r(5, 19) @ r(19, 131)",
    "turned product": "r(43, 21) @ r(35, 21).T, r(19, 27).T @ r(19, 131), r(19, 45).T @ r(19, 131)",
}
SHRUNK = [
    (gemm, "_WORTH_FLATTENING", 2400),
    (gemm, "_WORTH_STREAMING", 2400),
    (gemm, "_plan", gemm._plan.__wrapped__),
]
