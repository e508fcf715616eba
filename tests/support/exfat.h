/* Running part of a test on exFAT, which ignores letter case and has no modes. */
#ifndef TESTS_EXFAT_H
#define TESTS_EXFAT_H

/* Runs a script in a copy of the project there, and compares what it prints. The test is skipped if
 * exFAT cannot be mounted. mount_options may be "". In the script, `respell OLD NEW` renames,
 * `deployed` lists the files as the disk spells them, and `quietly` is bundlectl without output. */
void check_on_exfat(const char *mount_options, const char *script, const char *expected);

#endif
