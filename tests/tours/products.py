from jitarray._routines import gemm

SHRUNK = [(gemm, "_WORTH_FLATTENING", 2400), (gemm, "_plan", gemm._plan.__wrapped__)]
TOUR = {
    "few rows": "r(5, 19) @ r(19, 131)",
    "turned product": "r(43, 21) @ r(35, 21).T, r(19, 27).T @ r(19, 131)",
}
