"""Linux's own tests of files, commands and users' kernels, on the program for Windows."""

import importlib
import unittest

MODULES = """animations axes bmp colour companions copying cuda file_parts formats gif in_place
    kernel_pipelines kernel_tools labels location measuring metadata number_files own_decoders
    page_pool pdf photo_parts pictures stacks streams tga tiff_structure tiff_tags true_metadata
    update""".split()

LEFT_OUT = {
    "this build has no AVIF": """an_overruled_mark_for_adobe_rgb_does_not_come_back_to_life
        exif_keeps_only_known_fields the_usual_fields_go_and_the_rest_stays
        xmp_is_sieved_at_every_depth_and_by_namespace credits_stay_unless_they_tell_the_place""",
    "this build has no Pango": "results_beside_their_inputs save_split_and_join",
    "its libtiff has no JBIG": "jbig",
    "its newer LittleCMS is a level away from Pillow's": "table_profile",
    "it needs Linux's pipes or programs": """a_picture_is_decoded_once_for_a_folder
        a_pipe_among_the_files_of_a_join_gives_its_pages
        no_frame_is_lost_while_a_kernels_printf_is_dropped
        own_pictures_and_a_reference_that_reads_arrays""",
}
SKIPS = {
    f"test_{name}": unittest.skip(reason)(lambda _: None)
    for reason, names in LEFT_OUT.items()
    for name in names.split()
}


def cases():
    for part in MODULES:
        module = importlib.import_module(f"test_{part}")
        for name, found in vars(module).items():
            if isinstance(found, type) and found.__module__ == module.__name__:
                skips = {test: skip for test, skip in SKIPS.items() if hasattr(found, test)}
                yield f"{part}_{name}", type(name, (found,), skips)


globals().update(cases())
