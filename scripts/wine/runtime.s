# The symbols of Microsoft's C runtime that Rust's output refers to, and that MinGW lacks or names otherwise.
    .text
    .globl __chkstk
__chkstk:
    jmp ___chkstk_ms

    .data
    .globl _fltused
_fltused:
    .long 0
    .globl "??_7type_info@@6B@"
"??_7type_info@@6B@":
    .quad 0
