#include "codec/location/sieves.hpp"

#include <algorithm>
#include <array>

namespace clfilter {
namespace {

/// For a namespace of settings or of geometry within the picture, whose names are many and grow.
constexpr std::string_view any_setting = "*";

struct Schema {
    std::string_view address; ///< Without the scheme, and a closing slash or hash.
    std::string_view facts;   ///< Names, with blanks between them.
    std::string_view captions;
    /// Whether its facts are lists of fractions, which look like coordinates. Any other is text.
    bool has_numbers = false;
};

constexpr auto schemas = std::to_array<Schema>({
    {"adobe:ns:meta", "xmpmeta xapmeta xmptk xaptk", "", true},
    {"www.w3.org/1999/02/22-rdf-syntax-ns", "RDF Description Seq Bag Alt li parseType datatype",
     "value", true},
    {"purl.org/dc/elements/1.1",
     "contributor creator date format identifier language publisher rights type",
     "description source subject title"},
    {"ns.adobe.com/xap/1.0", "CreateDate CreatorTool Identifier MetadataDate ModifyDate Rating",
     "Label Nickname"},
    {"ns.adobe.com/xap/1.0/rights", "Certificate Marked Owner UsageTerms WebStatement"},
    {"ns.adobe.com/xap/1.0/mm",
     "DerivedFrom DocumentID History InstanceID OriginalDocumentID RenditionClass VersionID",
     "PreservedFileName"},
    {"ns.adobe.com/xap/1.0/sType/ResourceEvent", "action changed instanceID softwareAgent when",
     "parameters"},
    {"ns.adobe.com/xap/1.0/sType/ResourceRef", "documentID instanceID originalDocumentID"},
    {"ns.adobe.com/xap/1.0/sType/Dimensions", "w h unit"},
    {"ns.adobe.com/xmp/sType/Area", "x y w h d unit"},
    {"ns.adobe.com/xmp/note", "HasExtendedXMP"},
    {"ns.adobe.com/tiff/1.0",
     "Artist BitsPerSample Compression Copyright DateTime ImageLength ImageWidth Make Model "
     "Orientation PhotometricInterpretation PlanarConfiguration PrimaryChromaticities "
     "ReferenceBlackWhite ResolutionUnit SamplesPerPixel Software TransferFunction WhitePoint "
     "XResolution YCbCrCoefficients YCbCrPositioning YCbCrSubSampling YResolution",
     "ImageDescription"},
    {"ns.adobe.com/exif/1.0",
     "ApertureValue BrightnessValue ColorSpace ComponentsConfiguration CompressedBitsPerPixel "
     "Contrast CustomRendered DateTimeDigitized DateTimeOriginal DigitalZoomRatio ExifVersion "
     "ExposureBiasValue ExposureIndex ExposureMode ExposureProgram ExposureTime FNumber FileSource "
     "Fired Flash FlashEnergy FlashpixVersion FocalLength FocalLengthIn35mmFilm "
     "FocalPlaneResolutionUnit FocalPlaneXResolution FocalPlaneYResolution Function GainControl "
     "ISOSpeedRatings ImageUniqueID LightSource MaxApertureValue MeteringMode Mode PixelXDimension "
     "PixelYDimension RedEyeMode Return Saturation SceneCaptureType SceneType SensingMethod "
     "Sharpness ShutterSpeedValue SubjectArea SubjectDistance SubjectDistanceRange SubjectLocation "
     "WhiteBalance Artist Copyright DateTime Make Model Software",
     "UserComment"},
    {"cipa.jp/exif/1.0",
     "BodySerialNumber CameraOwnerName Gamma ISOSpeed InteroperabilityIndex LensMake LensModel "
     "LensSerialNumber LensSpecification PhotographicSensitivity RecommendedExposureIndex "
     "SensitivityType StandardOutputSensitivity"},
    {"ns.adobe.com/exif/1.0/aux",
     "ApproximateFocusDistance Firmware FlashCompensation ImageNumber Lens LensID LensInfo "
     "LensSerialNumber OwnerName SerialNumber"},
    {"ns.adobe.com/photoshop/1.0",
     "AuthorsPosition CaptionWriter ColorMode Credit DateCreated ICCProfile Source Urgency",
     "Category Headline Instructions SupplementalCategories TransmissionReference"},
    {"ns.adobe.com/camera-raw-settings/1.0", any_setting, "RawFileName"},
    {"ns.adobe.com/lightroom/1.0", "", "hierarchicalSubject weightedFlatSubject"},
    {"ns.adobe.com/pdf/1.3", "Producer", "Keywords"},
    {"iptc.org/std/Iptc4xmpCore/1.0/xmlns",
     "CiEmailWork CiUrlWork CreatorContactInfo IntellectualGenre Scene SubjectCode",
     "AltTextAccessibility ExtDescrAccessibility"},
    {"iptc.org/std/Iptc4xmpExt/2008-02-29",
     "DigitalSourceType MaxAvailHeight MaxAvailWidth ModelAge PersonInImage"},
    {"ns.useplus.org/ldf/xmp/1.0",
     "CopyrightOwner CopyrightOwnerID CopyrightOwnerName DataMining ImageCreator ImageCreatorID "
     "ImageCreatorName ImageSupplier ImageSupplierID ImageSupplierName Licensor LicensorEmail "
     "LicensorID LicensorName LicensorURL ModelReleaseStatus PropertyReleaseStatus Version"},
    {"creativecommons.org/ns", "attributionName attributionURL license morePermissions"},
    {"ns.microsoft.com/photo/1.0",
     "CameraSerialNumber DateAcquired LensManufacturer LensModel Rating",
     "LastKeywordIPTC LastKeywordXMP"},
    // Faces, panoramas and gain maps.
    {"ns.microsoft.com/photo/1.2", "RegionInfo", "", true},
    {"ns.microsoft.com/photo/1.2/t/RegionInfo", "Regions", "", true},
    {"ns.microsoft.com/photo/1.2/t/Region", "Rectangle", "PersonDisplayName", true},
    {"www.metadataworkinggroup.com/schemas/regions",
     "AppliedToDimensions Area FocusUsage RegionList Regions Rotation Type", "Description Name"},
    {"ns.google.com/photos/1.0/panorama", any_setting},
    {"ns.google.com/photos/1.0/container", "Directory Item"},
    {"ns.google.com/photos/1.0/container/item", "Length Mime Padding Semantic"},
    {"ns.adobe.com/hdr-gain-map/1.0", any_setting},
    {"ns.apple.com/HDRGainMap/1.0", any_setting},
    {"ns.apple.com/pixeldatainfo/1.0", any_setting},
    {"ns.apple.com/depthData/1.0", any_setting},
    // What the samples of a survey camera measure.
    {"pix4d.com/camera/1.0",
     "BandName BandSensitivity BlackCurrent CentralWavelength Irradiance IsNormalized ModelType "
     "PerspectiveDistortion PerspectiveFocalLength PerspectiveFocalLengthUnits PrincipalPoint "
     "RigCameraIndex TlinearGain VignettingCenter VignettingPolynomial WavelengthFWHM",
     "", true},
    {"micasense.com/MicaSense/1.0", "DarkRowValue RadiometricCalibration", "", true},
    {"www.dji.com/drone-dji/1.0",
     "BandFreq BandName BlackLevel CalibratedFocalLength CalibratedOpticalCenterX "
     "CalibratedOpticalCenterY DewarpData DewarpFlag ExposureTime Irradiance SensorGain "
     "SensorGainAdjustment VignettingData VignettingFlag",
     "", true},
});

bool lists(std::string_view names, std::string_view name) {
    for (std::size_t at = 0; (at = names.find(name, at)) != names.npos && !name.empty(); ++at)
        if (const std::size_t end = at + name.size();
            (at == 0 || names[at - 1] == ' ') && (end == names.size() || names[end] == ' '))
            return true;
    return false;
}

} // namespace

Holds xmp_name_holds(std::string_view address, std::string_view name) {
    if (const std::size_t scheme = address.find("://"); scheme != address.npos)
        address.remove_prefix(scheme + 3);
    address = address.substr(0, address.find_last_not_of("/#") + 1);
    const auto* const schema = std::ranges::find(schemas, address, &Schema::address);
    if (schema == schemas.end())
        return Holds::unknown;
    if (lists(schema->captions, name))
        return Holds::caption;
    if (schema->facts == any_setting)
        return may_name_place(name) ? Holds::unknown : Holds::fact;
    // RDF's links are such as a licence's, or the file's own identifier.
    if (address.starts_with("www.w3.org") && lists("about resource", name))
        return Holds::credit;
    return !lists(schema->facts, name) ? Holds::unknown
           : schema->has_numbers       ? Holds::fact
                                       : Holds::credit;
}

} // namespace clfilter
