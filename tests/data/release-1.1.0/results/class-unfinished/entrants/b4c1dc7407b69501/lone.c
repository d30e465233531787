#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int pick(void) { return 2; }

/* Answers with the option of that number, or with the last if there are fewer. */
int main(void) {
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        if (strstr(line, "\"type\":\"hello\"")) {
            puts("{\"ready\":true}");
        } else if (strstr(line, "\"kind\":\"renew\"") || strstr(line, "\"kind\":\"insure\"")) {
            puts("{\"answer\":[]}");
        } else {
            char *option = strstr(line, "\"options\":[") + 11;
            for (int n = pick(); n > 0 && strchr(option, ']')[1] == ','; n--) option = strchr(option, ']') + 2;
            printf("{\"answer\":%.*s}\n", (int)(strchr(option, ']') - option + 1), option);
        }
        fflush(stdout);
    }
}
