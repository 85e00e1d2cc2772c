#include "clients/gpuctl/report.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <locale.h>

Test(table, lines_up_whatever_the_characters_widths, .init = cr_redirect_stdout) {
    static const column columns[] = {
        {"NAME", "name"}, {"UNUSED", "absent"}, {"TIME", "run_us"}, {"NOTE", "note"}, {0}};
    cr_assert(setlocale(LC_CTYPE, "C.UTF-8"));
    print_table(json_pack("[{ss si ss} {ss si} {ss si ss}]", "name", "計算機", "run_us", 1500,
                          "note", "wide", "name", "e\u0301", "run_us", 0, "name", "a\tb\033\u202E",
                          "run_us", 7, "note", "controls"),
                columns);
    fflush(stdout);
    cr_assert_stdout_eq_str("NAME       TIME  NOTE\n"
                            "計算機  1.50 ms  wide\n"
                            "e\u0301             0\n"
                            "a?b??      7 us  controls\n");
}
